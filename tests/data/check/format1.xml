<?xml version="1.0" encoding="UTF-8"?>
<!-- Every release must read this file and its baseline as they stand. -->
<check format="1" tolerance="2%" baseline="format1.baseline.xml">
  <case name="fabric" command="platform show" flags="-p h200-fattree-1024" tolerance="0">
    <track figures="switches, cables, accelerator"/>
    <track figures="bisection_gbs" tolerance="0.01" margin="100GB/s"/>
    <limit figure="gpus" at-least="1024" at-most="1024"/>
  </case>
  <case name="two of three" command="availability" flags="--model ../two-of-three.xml">
    <track figures="states" where="method=chain"/>
    <limit figure="availability" where="method=chain" at-least="50%"/>
  </case>
</check>
