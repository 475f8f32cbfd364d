<?xml version="1.0" encoding="UTF-8"?>
<cluster format="1" name="torus">
  <node count="12" accelerators="4">
    <accelerator model="ascend-910b"/>
    <scale-up kind="mesh" bandwidth="150GB/s"/>
    <nic count="4" bandwidth="100Gbps" transport="roce"/>
  </node>
  <torus dims="4x3"/>
  <library name="hccl"/>
</cluster>
