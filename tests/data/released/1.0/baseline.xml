<?xml version="1.0" encoding="UTF-8"?>
<baseline format="1">
  <case name="fabric">
    <row>
      <figure name="accelerator" text="h100"/>
      <figure name="bisection_gbs" value="70"/>
      <figure name="switches" value="2"/>
    </row>
    <input name="nic.bandwidth" value="25GB/s"/>
  </case>
  <case name="pair">
    <row where="method=chain" basis="unvalidated">
      <figure name="states" value="3"/>
    </row>
  </case>
</baseline>
