<?xml version="1.0" encoding="UTF-8"?>
<!-- Nothing overlaps, so every setting of the library shows in the step. -->
<job format="1" name="tiny">
  <model layers="1" hidden="2048" heads="2" vocab="1024" experts="8" top-k="1"/>
  <batch sequence="1024" global="16"/>
  <parallel ep="8"/>
  <run overlap="none" tokens="1B"/>
</job>
