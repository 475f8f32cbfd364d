<?xml version="1.0" encoding="UTF-8"?>
<faults format="1" name="site" description="A training job" nodes="4" gpus-per-node="4" rate-range="2"
        source="tickets" assumed="rate-range">
  <fault name="hbm" per="gpu" mtbf="1200d" takes="node" detection="5min" source="tickets"
         assumed="detection">
    <recovery name="online" time="30s" success="0.5" keeps-work="true" replaces="false"
              source="a drill" assumed="success"/>
    <recovery time="3min" success="90%" keeps-work="true" replaces="true"/>
  </fault>
  <fault name="cable" per="cable" rate="0.5/knd">
    <run-on mend="4h" degrade="node0/nic0=0" source="tickets" assumed="mend"/>
  </fault>
  <fault name="fan" mtbf="900d">
    <run-on mend="1h" speed="0.9"/>
  </fault>
  <restart time="10min" source="a drill" assumed="time"/>
  <checkpoint cost="10s" interval="20min" lag="60s" source="logs" assumed="lag"/>
  <spares repair="5.5d" hot="1" cold="50%" cold-start="5min" per="cluster" crews="2" lost-replicas="1"
          source="tickets" assumed="crews"/>
  <randomness weibull-shape="0.62" burst="1.2" repair-sigma="1.5" recovery-sigma="0.5"
              source="a trace" assumed="burst"/>
</faults>
