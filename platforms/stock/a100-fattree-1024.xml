<?xml version="1.0" encoding="UTF-8"?>
<!--
  NVLink, 12 links of 25 GB/s per direction: NVIDIA's datasheet, as collected in
    github.com/stas00/ml-engineering.
  8 NICs of 200 Gb/s in a DGX A100: github.com/NVIDIA/nccl, issue 812.
  40-port HDR switches, 8 rails, adaptive routing, AMD hosts and the NCCL version are assumed.
-->
<cluster format="1" name="a100-fattree-1024"
         description="128 A100 nodes on an HDR InfiniBand fat tree">
  <node count="128" accelerators="8" cpu="amd">
    <accelerator model="a100"/>
    <scale-up kind="switch" bandwidth="300GB/s"/>
    <nic count="8" bandwidth="200Gb/s" transport="infiniband"/>
  </node>
  <fat-tree radix="40" rails="8" oversubscription="1" routing="adaptive"/>
  <library name="nccl" version="2.28"/>
</cluster>
