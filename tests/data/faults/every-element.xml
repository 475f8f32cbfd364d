<faults format="1" name="every element" nodes="2048" gpus-per-node="8" rate-range="2">
  <fault name="hbm" per="gpu" mtbf="12288d" takes="node" detection="5min" source="our tickets"
         assumed="detection">
    <recovery name="online" time="30s" success="0.5" keeps-work="true"/>
    <recovery time="3min" success="90%" keeps-work="true" replaces="true" source="a drill"/>
  </fault>
  <fault name="cable" per="cable" rate="0.01/knd">
    <run-on mend="4h" degrade="node0/nic0=0"/>
  </fault>
  <fault name="fan" mtbf="900d">
    <run-on mend="1h" speed="0.9"/>
  </fault>
  <restart time="10min"/>
  <checkpoint cost="10s" interval="20min" lag="60s"/>
  <spares repair="5.5d" hot="2" cold="4%" cold-start="5min" per="island" crews="4"
          lost-replicas="2"/>
  <randomness weibull-shape="0.62" burst="1.2" repair-sigma="2.5" recovery-sigma="0.5"/>
</faults>
