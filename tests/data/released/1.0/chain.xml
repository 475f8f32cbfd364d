<?xml version="1.0" encoding="UTF-8"?>
<chain format="1" name="pair">
  <state name="one" reward="0.5"/>
  <state name="both" start="true"/>
  <state name="none" up="false"/>
  <transition from="both" to="one" rate="0.25/h"/>
  <transition from="one" to="none" rate="0.25/h"/>
  <transition from="one" to="both" mean-time="2h"/>
  <transition from="none" to="one" mean-time="4h"/>
</chain>
