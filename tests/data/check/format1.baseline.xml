<?xml version="1.0" encoding="UTF-8"?>
<!-- By arithmetic: 1,024 ports on 32 leaves and 16 spines of 64, and 512 links of 50 GB/s. -->
<baseline format="1">
  <case name="fabric">
    <row>
      <figure name="accelerator" text="h200"/>
      <figure name="bisection_gbs" value="25600"/>
      <figure name="cables" value="2048"/>
      <figure name="switches" value="48"/>
    </row>
    <input name="--platform" value="h200-fattree-1024"/>
    <input name="nic.bandwidth" value="400Gb/s"/>
  </case>
  <case name="two of three">
    <row where="method=chain" basis="unvalidated">
      <figure name="states" value="4"/>
    </row>
  </case>
</baseline>
