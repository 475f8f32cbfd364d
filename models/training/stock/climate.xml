<?xml version="1.0" encoding="UTF-8"?>
<!--
  Illustrative: the figures are invented to show the format, and measure no code.
  One step on an 8192x4096 grid of columns, each of 100 levels with 5 fields of doubles, then 60
  iterations of a conjugate-gradient solver on the surface.
-->
<job format="1" name="climate">
  <phases device-flops="5TFLOPS">
    <halo name="fields" cells="8192x4096" depth="2" cell-size="4000B" repeat="3" overlap="true"/>
    <compute name="dynamics" flops="1e13" memory="4TB" serial="100us"/>
    <compute name="column physics" flops="2e13" serial="50us"/>
    <halo name="solver halo" cells="8192x4096" repeat="60"/>
    <compute name="solver" memory="3GB" serial="10us" repeat="60"/>
    <collective name="dot products" op="all_reduce" size="16B" repeat="60"/>
  </phases>
</job>
