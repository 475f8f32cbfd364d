<?xml version="1.0" encoding="UTF-8"?>
<cluster format="1" name="lab" description="Eight nodes in islands of two">
  <node count="8" accelerators="4" cpu="amd" hosts="gpu[01-08]">
    <accelerator model="x100" generation="hopper" bf16="900TFLOPS" fp8="1800TFLOPS" memory="96GB"
                 memory-bandwidth="4TB/s"/>
    <scale-up kind="switch" bandwidth="400GB/s" nodes="2" reduction="false"/>
    <nic count="2" bandwidth="200Gb/s" transport="infiniband"/>
  </node>
  <rack nodes="4" cable="50m"/>
  <fat-tree radix="6" rails="2" oversubscription="2" routing="static" sharp="true"/>
  <library name="nccl" version="2.27"/>
</cluster>
