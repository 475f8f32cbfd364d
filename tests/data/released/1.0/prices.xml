<?xml version="1.0" encoding="UTF-8"?>
<prices format="1" currency="EUR" placeholders="false" optics="between-switches">
  <price part="node" cost="10000" watts="1000"/>
  <price part="accelerator" cost="99999"/>
  <price part="accelerator" accelerator="x100" cost="20000" watts="500"/>
  <price part="nic" bandwidth="200Gb/s" cost="1000" watts="20"/>
  <price part="nic" bandwidth="400Gb/s" cost="2000" watts="30"/>
  <price part="switch" ports="6" cost="5000" watts="100"/>
  <price part="switch" ports="64" cost="99999" watts="800"/>
  <price part="cable" cost="100" watts="0"/>
  <price part="optic" cost="300" watts="5"/>
</prices>
