<platform version="4.1">
  <cluster id="c" prefix="n" suffix="" radical="0-3,7" speed="312Tf" core="2" bw="25GBps" lat="1us"
           bb_bw="50GBps" bb_lat="5us" bb_sharing_policy="SHARED" limiter_link="40GBps"/>
</platform>
