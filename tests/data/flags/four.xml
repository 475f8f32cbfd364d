<?xml version="1.0" encoding="UTF-8"?>
<!-- Small, yet with two leaves to a rail, so that placement, hashes and PXN all matter. -->
<cluster format="1" name="four">
  <node count="4" accelerators="4">
    <accelerator model="h100"/>
    <nic count="4" bandwidth="400Gb/s" transport="infiniband"/>
  </node>
  <fat-tree radix="4" rails="4" routing="ecmp"/>
</cluster>
