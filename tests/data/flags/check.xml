<?xml version="1.0" encoding="UTF-8"?>
<check format="1">
  <case name="node" command="platform show" flags="-p h200-node"/>
</check>
