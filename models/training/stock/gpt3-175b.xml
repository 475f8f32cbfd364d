<?xml version="1.0" encoding="UTF-8"?>
<!--
  Shape: GPTConfig175B in github.com/NVIDIA/NeMo.
  Padded vocabulary, tp, pp and the batch at 1,024 GPUs: the GPT-3 recipe of
    github.com/NVIDIA/dgxc-benchmarking.
  Two layers to a pipeline chunk and the token budget are assumed.
-->
<job format="1" name="gpt3-175b">
  <model layers="96" hidden="12288" ffn="49152" heads="96" vocab="51200" tied-embeddings="true"/>
  <batch sequence="2048" global="2048" micro="1"/>
  <parallel tp="4" pp="8" vp="6" zero="1" sequence-parallel="true"/>
  <run precision="bf16" overlap="tp,dp,pp" tokens="300B"/>
</job>
