<?xml version="1.0" encoding="UTF-8"?>
<!--
  NVLink, 18 links of 25 GB/s per direction: NVIDIA's datasheet, as collected in
    github.com/stas00/ml-engineering.
  8 NICs of 400 Gb/s, 64-port Quantum-2 switches, 8 rails, non-blocking: NVIDIA's DGX SuperPOD
    reference architecture (docs.nvidia.com/dgx-superpod).
  Adaptive routing and the NCCL version are assumed.
  The fabric comes into use when node.count is raised.
-->
<cluster format="1" name="h200-node"
         description="One HGX H200 node: 8 GPUs on NVSwitch">
  <node count="1" accelerators="8">
    <accelerator model="h200"/>
    <scale-up kind="switch" bandwidth="450GB/s"/>
    <nic count="8" bandwidth="400Gb/s" transport="infiniband"/>
  </node>
  <fat-tree radix="64" rails="8" oversubscription="1" routing="adaptive"/>
  <library name="nccl" version="2.28"/>
</cluster>
