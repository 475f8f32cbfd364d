<?xml version="1.0" encoding="UTF-8"?>
<study format="1" name="nics" description="Which NICs?" prices="prices.xml">
  <run commands="predict" flags="-p fat-tree.xml --size 64M"/>
  <axis name="nic" set="nic.bandwidth" values="200Gb/s, 400Gb/s"/>
  <axis name="call" apart="true">
    <value label="gather" flags="--op all_gather"/>
    <value label="usual"/>
  </axis>
  <goal minimise="time_us" target="1000000"/>
</study>
