<platform version="4.1">
  <cluster id="c" prefix="n" suffix="" radical="0-11" speed="312Tf" core="2" bw="25GBps" lat="1us"
           topology="TORUS" topo_parameters="3,2,2" sharing_policy="SPLITDUPLEX" loopback_bw="100GBps"/>
</platform>
