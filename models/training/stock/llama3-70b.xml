<?xml version="1.0" encoding="UTF-8"?>
<!--
  Shape: models/sku_list.py in github.com/meta-llama/llama-models.
  Layout: the Llama 3.1 recipe of github.com/NVIDIA/dgxc-benchmarking.
  The batch and the token budget are round figures.
-->
<job format="1" name="llama3-70b">
  <model layers="80" hidden="8192" ffn="28672" heads="64" kv-heads="8" vocab="128256" gated="true"/>
  <batch sequence="8192" global="2048" micro="1"/>
  <parallel tp="4" pp="4" vp="5" cp="2" zero="1" sequence-parallel="true"/>
  <run precision="bf16" overlap="tp,dp,pp" tokens="15T"/>
</job>
