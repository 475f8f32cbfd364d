<?xml version="1.0" encoding="UTF-8"?>
<study format="1" name="llama3-70b-fabric"
       description="1,024 H200s for Llama 3 70B: 1:1, 2:1 or 4:1, 4 or 8 NICs, how many spares?">
  <run commands="train, availability" flags="-p h200-fattree-1024 --job llama3-70b --search"/>
  <axis name="oversubscription" set="fat-tree.oversubscription" values="1, 2, 4"/>
  <axis name="NICs">
    <value label="4" flags="--set nic.count=4 --set fat-tree.rails=4"/>
    <value label="8"/>
  </axis>
  <axis flag="spares" values="2, 4, 6, 8"/>
  <goal maximise="effective_tokens_per_s" within="1%"/>
</study>
