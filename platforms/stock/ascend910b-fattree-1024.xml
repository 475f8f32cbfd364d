<?xml version="1.0" encoding="UTF-8"?>
<!--
  8 NPUs in a full mesh of 7 HCCS links each, 392 GB/s over both directions, and a 200 Gb/s RoCE
    port on each NPU: a third party's transcription of Huawei's Atlas 800T A2 specification, not
    seen at first hand. HCCL's source confirms the port rate.
  NPUs of the same index joined through switches, in a fat tree: the HCCL 9.2 user guide.
  64-port switches, no oversubscription, routing that balances the load and racks of 4 are
    assumed. For plain hashing, set fat-tree.routing to ecmp.
-->
<cluster format="1" name="ascend910b-fattree-1024"
         description="128 Ascend 910B servers on a two-tier RoCE fat tree">
  <node count="128" accelerators="8">
    <accelerator model="ascend-910b"/>
    <scale-up kind="mesh" bandwidth="196GB/s"/>
    <nic count="8" bandwidth="200Gb/s" transport="roce"/>
  </node>
  <rack nodes="4"/>
  <fat-tree radix="64" rails="8" oversubscription="1" routing="adaptive"/>
  <library name="hccl"/>
</cluster>
