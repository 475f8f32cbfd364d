<?xml version="1.0" encoding="UTF-8"?>
<!--
  Shape: models/sku_list.py in github.com/meta-llama/llama-models.
  The layout is assumed: a node to each tensor group, and one layer to a pipeline chunk.
  The batch and the token budget are round figures.
-->
<job format="1" name="llama3-405b">
  <model layers="126" hidden="16384" ffn="53248" heads="128" kv-heads="8" vocab="128256" gated="true"/>
  <batch sequence="8192" global="2048" micro="1"/>
  <parallel tp="8" pp="16" vp="8" zero="1" sequence-parallel="true"/>
  <run precision="bf16" overlap="tp,dp,pp" tokens="15T"/>
</job>
