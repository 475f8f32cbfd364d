<?xml version="1.0"?>
<!DOCTYPE platform SYSTEM "https://simgrid.org/simgrid.dtd">
<platform version="4.1">
  <zone id="site" routing="Full">
    <cluster id="lab" prefix="n" suffix=".lab" radical="0-15,32-47" speed="312.5Tf"
             bw="200Gbps" lat="1.5us" topology="FAT_TREE" topo_parameters="2;8,4;1,2;1,2"/>
  </zone>
</platform>
