<?xml version="1.0" encoding="UTF-8"?>
<!--
  18 trays of 4 GPUs and 4 NICs of 400 Gb/s; NVLink, 18 links of 50 GB/s per direction: NVIDIA's
    datasheet, as collected in github.com/stas00/ml-engineering.
  The fabric, which comes into use when node.count is raised above 18, and the NCCL version are
    assumed.
-->
<cluster format="1" name="gb200-nvl72"
         description="One GB200 NVL72 rack: 72 GPUs in one NVLink domain">
  <node count="18" accelerators="4" cpu="arm">
    <accelerator model="gb200"/>
    <scale-up kind="switch" bandwidth="900GB/s" nodes="18"/>
    <nic count="4" bandwidth="400Gb/s" transport="infiniband"/>
  </node>
  <rack nodes="18"/>
  <fat-tree radix="64" rails="4" oversubscription="1" routing="adaptive"/>
  <library name="nccl" version="2.28"/>
</cluster>
