<?xml version="1.0" encoding="UTF-8"?>
<job format="1" name="small-moe" description="Experts with latent attention">
  <model layers="8" hidden="1024" ffn="3072" heads="16" kv-heads="16" head-size="96" vocab="32000"
         gated="true" tied-embeddings="true" q-rank="384" kv-rank="128" rope-size="32" experts="8"
         top-k="2" expert-ffn="512" shared-experts="1" dense-layers="3" imbalance="1.25"/>
  <batch sequence="2048" global="32" micro="2"/>
  <parallel tp="2" pp="2" vp="2" cp="2" ep="2" zero="1" sequence-parallel="true"
            schedule="interleaved" order="tp-cp-pp-ep-dp"/>
  <run precision="fp8" recompute="selective" overlap="tp,ep" attention="unfused" gradients="fp32"
       bucket="64MiB" tokens="30B"/>
</job>
