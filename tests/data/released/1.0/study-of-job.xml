<?xml version="1.0" encoding="UTF-8"?>
<study format="1" prices="prices.xml">
  <run commands="train, availability" flags="-p fat-tree.xml --job transformer.xml"/>
  <axis flag="spares" values="1..3..2"/>
  <goal maximise="goodput" within="50%"/>
</study>
