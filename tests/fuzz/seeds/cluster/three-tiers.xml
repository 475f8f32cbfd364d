<cluster format="1">
  <node count="40" accelerators="4">
    <accelerator model="a100"/>
    <nic count="2" bandwidth="200Gbps"/>
  </node>
  <fat-tree radix="8" rails="2" oversubscription="3:2" routing="ecmp" sharp="true"/>
</cluster>
