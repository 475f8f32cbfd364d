<?xml version="1.0" encoding="UTF-8"?>
<cluster format="1" name="graph">
  <node count="4" accelerators="2">
    <accelerator model="h100"/>
    <nic count="2" bandwidth="50GB/s" transport="other"/>
  </node>
  <graph routing="ecmp" backbone="1TB/s">
    <switch name="left"/>
    <switch name="right"/>
    <cable from="node[0-1]/nic[0-1]" to="left"/>
    <cable from="node[2-3]/nic[0-1]" to="right"/>
    <cable from="left" to="right" count="3" bandwidth="200Gb/s"/>
  </graph>
</cluster>
