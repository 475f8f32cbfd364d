<?xml version="1.0" encoding="UTF-8"?>
<!-- Two of three units must work, and one crew repairs them. -->
<chain format="1" name="two-of-three">
  <state name="three" start="true"/>
  <state name="two" reward="0.67"/>
  <state name="one" up="false"/>
  <state name="none" up="false"/>

  <transition from="three" to="two" rate="0.003/h"/>
  <transition from="two" to="one" rate="0.002/h"/>
  <transition from="one" to="none" rate="0.001/h"/>

  <transition from="two" to="three" mean-time="10h"/>
  <transition from="one" to="two" mean-time="10h"/>
  <transition from="none" to="one" mean-time="10h"/>
</chain>
