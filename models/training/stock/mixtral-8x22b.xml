<?xml version="1.0" encoding="UTF-8"?>
<!--
  Shape: MixtralConfig8x22B in github.com/NVIDIA/NeMo, with the vocabulary of release v0.1.
  The batch and the layout are assumed, and so is an even load on the experts.
-->
<job format="1" name="mixtral-8x22b">
  <model layers="56" hidden="6144" ffn="16384" heads="48" kv-heads="8" vocab="32000" gated="true"
         experts="8" top-k="2"/>
  <batch sequence="4096" global="2048" micro="1"/>
  <parallel tp="2" pp="8" vp="7" ep="8" zero="1" sequence-parallel="true"/>
  <run precision="bf16" overlap="tp,dp,pp"/>
</job>
