<?xml version="1.0" encoding="UTF-8"?>
<check format="1" baseline="baseline.xml" tolerance="2%">
  <case name="fabric" command="platform show" flags="-p graph.xml" tolerance="5%">
    <track figures="switches, accelerator"/>
    <track figures="bisection_gbs" tolerance="0" margin="10GB/s"/>
    <limit figure="gpus" at-least="8" at-most="16"/>
  </case>
  <case name="pair" command="availability" flags="--model chain.xml">
    <track figures="states" where="method=chain"/>
    <limit figure="availability" where="method=chain" at-least="50%"/>
  </case>
</check>
