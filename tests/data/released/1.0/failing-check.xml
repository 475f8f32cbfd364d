<?xml version="1.0" encoding="UTF-8"?>
<check format="1">
  <case name="fabric" command="platform show" flags="-p graph.xml">
    <limit figure="gpus" at-least="9"/>
  </case>
</check>
