<?xml version="1.0" encoding="UTF-8"?>
<!--
  A DESIGN STUDY, not a product. Huawei documents switched fabrics only, and HCCL has no torus
    algorithms. The torus, forwarding through the nodes and the racks of 4 are assumed.
  8 packages on switches, 784 GB/s over both directions and 400 Gb/s of RoCE for each: a third
    party's transcription of Huawei's Atlas 800T A3 specification, not seen at first hand. A
    package of two dies counts as one accelerator. Eight NICs over six directions give the x
    axis two cables and the others one.
-->
<cluster format="1" name="ascend910c-torus3d-4096"
         description="Design study: 512 Ascend 910C servers on an 8x8x8 torus">
  <node count="512" accelerators="8">
    <accelerator model="ascend-910c"/>
    <scale-up kind="switch" bandwidth="392GB/s"/>
    <nic count="8" bandwidth="400Gb/s" transport="roce"/>
  </node>
  <rack nodes="4"/>
  <torus dims="8x8x8"/>
  <library name="hccl"/>
</cluster>
