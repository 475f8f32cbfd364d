<?xml version="1.0" encoding="UTF-8"?>
<calibration format="1">
  <parameter name="launch.hopper" value="6us" low="5.09us" high="7.07us" spread="0.1" determined="true"/>
  <parameter name="nic.efficiency" value="0.5" spread="0.02" determined="true"/>
  <parameter name="network.rate.simple" value="160Gb/s" spread="0.3" determined="false"/>
  <parameter name="nvlink.ramp" value="8KiB"/>
  <parameter name="switch.latency" value="250ns"/>
  <model-error small="0.2" medium="0.15" large="0.1"/>
  <fitted-on name="lab" accelerator="h100" generation="hopper" library-version="2.28"
             scale-up="switch" scale-up-bandwidth="450GB/s" nic-bandwidth="400Gb/s" transport="infiniband">
    <source file="run.log" points="12"/>
    <measured op="all_reduce" algo="Ring" reach="switches" ranks="32" tiers="2" smallest="1024"
              largest="8589934592" fabric-bound="true" points="12"/>
  </fitted-on>
  <correlation first="launch.hopper" second="nic.efficiency" value="-0.4"/>
</calibration>
