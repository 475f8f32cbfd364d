<?xml version="1.0" encoding="UTF-8"?>
<!-- The shape of the service and the chances of success are illustrative. -->
<faults format="1" name="moe-inference" nodes="40" rate-range="2" source="assumed"
        description="Four MoE instances of 40 nodes, three needed, with three tiers of recovery">
  <fault name="node" per="node" rate="4.2/knd"
         source="github.com/stepfun-ai/InfiniteHBD-Trace: 584 outages of 400 nodes in 348 days">
    <recovery name="token retry" time="10.2s" success="0.6" assumed="success"
              source="ReviveMoE, arXiv:2602.21140 (unverified): an attention card lost"/>
    <recovery name="restart inside the instance" time="52.7s" success="0.75" assumed="success"
              source="ReviveMoE, arXiv:2602.21140 (unverified): role switch with weight load"/>
    <recovery name="switch-over" time="300s"
              source="Huawei, June 2025 (unverified): an instance restarts in 5 min"/>
  </fault>
  <service instances="4" needed="3" source="assumed"/>
</faults>
