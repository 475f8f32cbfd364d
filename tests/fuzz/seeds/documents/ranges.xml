<study format="1" prices="prices.xml">
  <run commands="predict" flags="-p h200-node --with 'op=alltoall size=1G'"/>
  <axis flag="nodes" values="2..16..2"/>
  <axis flag="size" values="1M; 1G" apart="true"/>
  <axis set="nic.count" values="1 2..4"/>
  <goal minimise="time_us" target="10000"/>
</study>
