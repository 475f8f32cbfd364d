<?xml version="1.0" encoding="UTF-8"?>
<job format="1" name="weather">
  <phases device-flops="30TFLOPS">
    <halo name="faces" cells="512x512x64" depth="2" cell-size="40B" periodic="false" repeat="3"
          overlap="true"/>
    <collective name="spectra" op="alltoall" size="64MiB" divided="true" group="4" repeat="2"
                overlap="true"/>
    <compute name="dynamics" flops="2e12" memory="30GB" time="5ms" serial="20us" repeat="4"/>
  </phases>
</job>
