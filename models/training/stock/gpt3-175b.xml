<?xml version="1.0" encoding="UTF-8"?>
<!--
  Shape: GPTConfig175B in github.com/NVIDIA/NeMo.
  Padded vocabulary and layout: the GPT-3 recipe of github.com/NVIDIA/dgxc-benchmarking.
  The batch is that recipe's at 1,024 GPUs. The token budget is a round figure.
-->
<job format="1" name="gpt3-175b">
  <model layers="96" hidden="12288" ffn="49152" heads="96" vocab="51200" tied-embeddings="true"/>
  <batch sequence="2048" global="2048" micro="1"/>
  <parallel tp="4" pp="8" vp="6" zero="1" sequence-parallel="true"/>
  <run precision="bf16" overlap="tp,dp,pp" tokens="300B"/>
</job>
