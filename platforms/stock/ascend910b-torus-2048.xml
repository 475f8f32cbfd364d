<?xml version="1.0" encoding="UTF-8"?>
<!--
  A DESIGN STUDY, not a product. Huawei documents switched fabrics only, and HCCL has no torus
    algorithms. The torus, forwarding through the nodes and the racks of 4 are assumed.
  8 NPUs in a full mesh of 7 HCCS links each, 392 GB/s over both directions, and a 200 Gb/s RoCE
    port on each NPU: a third party's transcription of Huawei's Atlas 800T A2 specification, not
    seen at first hand. HCCL's source confirms the port rate.
-->
<cluster format="1" name="ascend910b-torus-2048"
         description="Design study: 256 Ascend 910B servers on a 16x16 torus">
  <node count="256" accelerators="8">
    <accelerator model="ascend-910b"/>
    <scale-up kind="mesh" bandwidth="196GB/s"/>
    <nic count="8" bandwidth="200Gb/s" transport="roce"/>
  </node>
  <rack nodes="4"/>
  <torus dims="16x16"/>
  <library name="hccl"/>
</cluster>
