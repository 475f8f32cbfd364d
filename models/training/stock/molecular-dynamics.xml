<?xml version="1.0" encoding="UTF-8"?>
<!--
  Illustrative: the figures are invented to show the format, and measure no code.
  One step of 100 million atoms in 200^3 cells as wide as the cut-off, so about 12 atoms of 12 bytes
  to a cell. Long-range forces come from particle-mesh Ewald on a 1024^3 grid of floats.
-->
<job format="1" name="molecular-dynamics">
  <phases device-flops="20TFLOPS">
    <halo name="positions" cells="200x200x200" cell-size="150B" overlap="true"/>
    <compute name="short-range forces" flops="3e12" serial="20us"/>
    <collective name="FFT transposes" op="alltoall" size="4GiB" divided="true" repeat="2"/>
    <compute name="particle mesh" memory="100GB" serial="30us"/>
    <halo name="forces" cells="200x200x200" cell-size="150B"/>
    <compute name="integration" memory="10GB" serial="10us"/>
    <collective name="energy" op="all_reduce" size="128B"/>
  </phases>
</job>
