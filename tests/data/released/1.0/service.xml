<?xml version="1.0" encoding="UTF-8"?>
<faults format="1" name="service" nodes="10">
  <fault name="node" rate="20/knd" takes="node">
    <recovery name="mask" time="10s" success="0.6"/>
  </fault>
  <restart time="20min"/>
  <spares repair="2d"/>
  <service instances="4" needed="3" redundant-experts="1" source="the design" assumed="needed"/>
</faults>
