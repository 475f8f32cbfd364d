<cluster format="1" name="graph">
  <node count="4" accelerators="2" cpu="amd" hosts="n[01-03,07]">
    <accelerator model="new" generation="hopper" bf16="900TFLOPS" fp8="1800TFLOPS" memory="80GB" memory-bandwidth="3TB/s"/>
    <scale-up kind="switch" bandwidth="450GB/s" nodes="1" reduction="false"/>
    <nic count="2" bandwidth="400Gb/s" transport="roce"/>
  </node>
  <rack nodes="2" cable="30m"/>
  <graph routing="adaptive" backbone="800Gb/s">
    <switch name="leaf0"/>
    <switch name="leaf1"/>
    <switch name="spine"/>
    <cable from="node[0-1]/nic[0-1]" to="leaf0"/>
    <cable from="node[2-3]/nic0" to="leaf1"/>
    <cable from="node2/nic1" to="node3/nic1"/>
    <cable from="leaf0" to="spine" count="2"/>
    <cable from="leaf1" to="spine" count="1" bandwidth="800Gb/s"/>
  </graph>
  <library name="nccl" version="2.19.3"/>
</cluster>
