<platform version="4.1">
  <cluster id="c" prefix="n" suffix="" radical="0-11" speed="312Tf" core="2" bw="25GBps" lat="1us"
           topology="FAT_TREE" topo_parameters="3;2,3,2;1,2,3;1,1,2"/>
</platform>
