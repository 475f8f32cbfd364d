<?xml version="1.0" encoding="UTF-8"?>
<!--
  Shape: models/sku_list.py in github.com/meta-llama/llama-models.
  Layout: the Llama 3.1 recipe of github.com/NVIDIA/dgxc-benchmarking.
  The batch and the token budget are round figures.
-->
<job format="1" name="llama3-8b">
  <model layers="32" hidden="4096" ffn="14336" heads="32" kv-heads="8" vocab="128256" gated="true"/>
  <batch sequence="8192" global="512" micro="1"/>
  <parallel cp="2" zero="1"/>
  <run precision="bf16" overlap="tp,dp,pp" tokens="15T"/>
</job>
