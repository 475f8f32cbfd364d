<?xml version="1.0" encoding="UTF-8"?>
<!-- Fitted by Fabricast. docs/calibration.md explains each element. -->
<calibration format="1">
  <parameter name="launch.ampere" value="9.9935us" low="6.72us" high="14.9us" spread="0.241" determined="true"/>
  <parameter name="launch.hopper" value="4.5943us" low="3.23us" high="6.53us" spread="0.213" determined="true"/>
  <parameter name="launch.blackwell" value="8.3298us" low="5.84us" high="11.9us" spread="0.216" determined="true"/>
  <parameter name="call.floor" value="4us" low="0.339us" high="47.2us" spread="1.5" determined="false"/>
  <parameter name="setup.simple" value="6.1273us" low="3.83us" high="9.8us" spread="0.285" determined="true"/>
  <parameter name="setup.ll128" value="3.3918us" low="1.54us" high="7.47us" spread="0.48" determined="false"/>
  <parameter name="copy.efficiency" value="0.25473" low="0.2" high="0.324" spread="0.146" determined="true"/>
  <parameter name="nvlink.efficiency" value="0.761" low="0.733" high="0.79" spread="0.0229" determined="true"/>
  <parameter name="nvlink.hop.ll" value="0.75053us" low="0.63us" high="0.894us" spread="0.106" determined="true"/>
  <parameter name="nvlink.hop.ll128" value="1.9052us" low="1.37us" high="2.65us" spread="0.201" determined="true"/>
  <parameter name="nvlink.hop.simple" value="2.9829us" low="2.02us" high="4.4us" spread="0.237" determined="false"/>
  <parameter name="nvlink.rate.ll" value="12.22GB/s" low="9.71GB/s" high="15.4GB/s" spread="0.14" determined="true"/>
  <parameter name="nvlink.rate.ll128" value="23.274GB/s" low="15.7GB/s" high="34.6GB/s" spread="0.24" determined="false"/>
  <parameter name="nvlink.rate.simple" value="32.167GB/s" low="21.7GB/s" high="47.7GB/s" spread="0.24" determined="false"/>
  <parameter name="nvlink.piece" value="2.3137us" low="1.52us" high="3.52us" spread="0.255" determined="true"/>
  <parameter name="nvlink.ramp" value="14.647KiB" low="6.72KiB" high="31.9KiB" spread="0.474" determined="true"/>
  <parameter name="hop-scale.ampere" value="1.3932" low="1.07" high="1.81" spread="0.158" determined="true"/>
  <parameter name="hop-scale.blackwell" value="1.537" low="1.26" high="1.87" spread="0.12" determined="true"/>
  <parameter name="rate-scale.ampere" value="0.53823" low="0.417" high="0.695" spread="0.156" determined="true"/>
  <parameter name="rate-scale.blackwell" value="1.0675" low="0.885" high="1.29" spread="0.114" determined="true"/>
  <parameter name="nic.efficiency" value="0.91819" low="0.779" high="1" spread="0.1" determined="true"/>
  <parameter name="network.hop.ll" value="4.502us" low="2.62us" high="7.72us" spread="0.328" determined="true"/>
  <parameter name="network.hop.ll128" value="13.309us" low="8.71us" high="20.3us" spread="0.258" determined="true"/>
  <parameter name="network.hop.simple" value="21.434us" low="9.74us" high="47.2us" spread="0.479" determined="false"/>
  <parameter name="network.rate.ll" value="0.95548GB/s" low="0.528GB/s" high="1.73GB/s" spread="0.361" determined="true"/>
  <parameter name="network.rate.ll128" value="14.93GB/s" low="8.39GB/s" high="26.6GB/s" spread="0.35" determined="false"/>
  <parameter name="network.rate.simple" value="21.697GB/s" low="17.2GB/s" high="27.3GB/s" spread="0.14" determined="true"/>
  <parameter name="network.piece" value="6.2628us" low="4.44us" high="8.83us" spread="0.209" determined="true"/>
  <parameter name="network-scale.ampere" value="0.69481" low="0.593" high="0.814" spread="0.0963" determined="false"/>
  <parameter name="network-scale.blackwell" value="1.18" low="0.849" high="1.64" spread="0.2" determined="false"/>
  <parameter name="switch.latency" value="0.39385us" low="0.188us" high="0.824us" spread="0.448" determined="false"/>
  <parameter name="torus.forward" value="2us" low="0.632us" high="6.33us" spread="0.7" determined="false"/>
  <parameter name="tree.efficiency" value="0.71764" low="0.525" high="0.981" spread="0.19" determined="true"/>
  <parameter name="network.ramp.ll" value="3.6147KiB" low="0.984KiB" high="13.3KiB" spread="0.791" determined="false"/>
  <parameter name="nvls.efficiency.hopper" value="0.67495" low="0.64" high="0.712" spread="0.0327" determined="true"/>
  <parameter name="nvls.efficiency.blackwell" value="0.55941" low="0.521" high="0.601" spread="0.0438" determined="true"/>
  <parameter name="nvls.hop" value="3.9684us" low="2.82us" high="5.58us" spread="0.207" determined="true"/>
  <parameter name="nvls.rate" value="38.201GB/s" low="25.7GB/s" high="56.7GB/s" spread="0.24" determined="false"/>
  <parameter name="nvls.ramp" value="7.9509KiB" low="2.95KiB" high="21.4KiB" spread="0.602" determined="true"/>
  <parameter name="nvls-tree.hop" value="19.401us" low="11.5us" high="32.8us" spread="0.319" determined="true"/>
  <parameter name="nvls-tree.efficiency" value="0.92321" low="0.785" high="1" spread="0.0985" determined="true"/>
  <parameter name="sharp.hop" value="12us" low="5.27us" high="27.3us" spread="0.5" determined="false"/>
  <parameter name="pat.rank" value="2.8us" low="0.885us" high="8.86us" spread="0.7" determined="false"/>
  <parameter name="send.peer" value="0.42025us" low="0.334us" high="0.528us" spread="0.139" determined="true"/>
  <parameter name="send.hop.ll" value="1.0133us" low="0.696us" high="1.47us" spread="0.228" determined="true"/>
  <parameter name="send.hop.simple" value="4.9721us" low="4.05us" high="6.11us" spread="0.125" determined="true"/>
  <parameter name="send.rate.ll" value="5.7972GB/s" low="4.31GB/s" high="7.79GB/s" spread="0.18" determined="true"/>
  <parameter name="send.rate.simple" value="19.006GB/s" low="16.3GB/s" high="22.1GB/s" spread="0.0919" determined="true"/>
  <parameter name="send.rate.network" value="12.964GB/s" low="9.14GB/s" high="18.4GB/s" spread="0.213" determined="false"/>
  <parameter name="send.ramp" value="48.268KiB" low="15.5KiB" high="150KiB" spread="0.689" determined="false"/>
  <parameter name="hccl.launch" value="110us" low="21.2us" high="570us" spread="1" determined="false"/>
  <parameter name="hccl.step.mesh" value="10us" low="1.93us" high="51.8us" spread="1" determined="false"/>
  <parameter name="hccl.step.network" value="60us" low="11.6us" high="311us" spread="1" determined="false"/>
  <parameter name="hccl.efficiency.mesh" value="0.65" low="0.397" high="1" spread="0.3" determined="false"/>
  <parameter name="hccl.efficiency.nic" value="0.8" low="0.488" high="1" spread="0.3" determined="false"/>
  <model-error small="0.17" medium="0.248" large="0.118"/>
  <fitted-on name="a100-ib-16n" accelerator="a100" generation="ampere" library-version="2.14"
             scale-up="switch" scale-up-bandwidth="300GB/s" nic-bandwidth="200Gb/s" transport="infiniband">
    <source file="calibrate/systems/a100-ib-16n/fit.csv" points="76"/>
    <source file="calibrate/systems/a100-ib-16n/test.csv" points="46"/>
    <measured op="all_reduce" algo="Ring" reach="island" ranks="8" tiers="0" smallest="8" largest="1073741824" points="28"/>
    <measured op="all_reduce" algo="Tree" reach="switches" ranks="128" tiers="1" smallest="1024" largest="134217728" points="64"/>
    <measured op="all_reduce" algo="Ring" reach="switches" ranks="128" tiers="1" smallest="33554432" largest="17179869184" points="30"/>
  </fitted-on>
  <fitted-on name="a100-node" accelerator="a100" generation="ampere" library-version="2.27"
             scale-up="switch" scale-up-bandwidth="300GB/s" nic-bandwidth="200Gb/s" transport="infiniband">
    <source file="calibrate/systems/a100-node/test.csv" points="252"/>
    <measured op="all_gather" algo="Ring" reach="island" ranks="8" tiers="0" smallest="512" largest="536870912" points="63"/>
    <measured op="all_reduce" algo="Ring" reach="island" ranks="8" tiers="0" smallest="512" largest="536870912" points="63"/>
    <measured op="alltoall" algo="Direct" reach="island" ranks="8" tiers="0" smallest="512" largest="536870912" points="63"/>
    <measured op="reduce_scatter" algo="Ring" reach="island" ranks="8" tiers="0" smallest="512" largest="536870912" points="63"/>
  </fitted-on>
  <fitted-on name="b200-node" accelerator="b200" generation="blackwell" library-version="2.29"
             scale-up="switch" scale-up-bandwidth="900GB/s" nic-bandwidth="400Gb/s" transport="infiniband">
    <source file="calibrate/systems/b200-node/test.csv" points="252"/>
    <measured op="all_gather" algo="Ring" reach="island" ranks="8" tiers="0" smallest="512" largest="536870912" points="63"/>
    <measured op="all_reduce" algo="Ring" reach="island" ranks="8" tiers="0" smallest="512" largest="536870912" points="55"/>
    <measured op="all_reduce" algo="NVLS" reach="island" ranks="8" tiers="0" smallest="4194304" largest="536870912" points="8"/>
    <measured op="alltoall" algo="Direct" reach="island" ranks="8" tiers="0" smallest="512" largest="536870912" points="63"/>
    <measured op="reduce_scatter" algo="Ring" reach="island" ranks="8" tiers="0" smallest="512" largest="536870912" points="63"/>
  </fitted-on>
  <fitted-on name="gb300-nvl72" accelerator="gb200" generation="blackwell" library-version="2.28"
             scale-up="switch" scale-up-bandwidth="900GB/s" nic-bandwidth="800Gb/s" transport="roce">
    <source file="calibrate/systems/gb300-nvl72/fit.csv" points="64"/>
    <source file="calibrate/systems/gb300-nvl72/test.csv" points="32"/>
    <measured op="all_reduce" algo="Ring" reach="island" ranks="8" tiers="0" smallest="524288" largest="17179869184" points="19"/>
    <measured op="all_reduce" algo="NVLS" reach="island" ranks="64" tiers="0" smallest="524288" largest="17179869184" points="29"/>
    <measured op="alltoall" algo="Direct" reach="island" ranks="64" tiers="0" smallest="524288" largest="17179869184" points="48"/>
  </fitted-on>
  <fitted-on name="gh200-512n" accelerator="h200" generation="hopper" library-version="2.23"
             scale-up="mesh" scale-up-bandwidth="450GB/s" nic-bandwidth="200Gb/s" transport="other">
    <source file="calibrate/systems/gh200-512n/fit.csv" points="150"/>
    <source file="calibrate/systems/gh200-512n/test.csv" points="150"/>
    <measured op="all_reduce" algo="Ring" reach="island" ranks="4" tiers="0" smallest="8" largest="4294967296" points="30"/>
    <measured op="all_reduce" algo="Tree" reach="switches" ranks="2048" tiers="2" smallest="8" largest="4294967296" points="236"/>
    <measured op="all_reduce" algo="Ring" reach="switches" ranks="256" tiers="2" smallest="131072" largest="4294967296" points="34"/>
  </fitted-on>
  <fitted-on name="h100-ib-10n" accelerator="h100" generation="hopper" library-version="2.29"
             scale-up="switch" scale-up-bandwidth="450GB/s" nic-bandwidth="400Gb/s" transport="infiniband">
    <source file="calibrate/systems/h100-ib-10n/fit.csv" points="174"/>
    <source file="calibrate/systems/h100-ib-10n/test.csv" points="150"/>
    <measured op="all_gather" algo="Ring" reach="island" ranks="8" tiers="0" smallest="33554432" largest="17179869184" points="20"/>
    <measured op="all_gather" algo="Ring" reach="switches" ranks="80" tiers="1" smallest="33553920" largest="17179869120" points="40"/>
    <measured op="all_reduce" algo="Ring" reach="island" ranks="4" tiers="0" smallest="33554432" largest="17179869184" points="10"/>
    <measured op="all_reduce" algo="NVLS" reach="island" ranks="8" tiers="0" smallest="33554432" largest="17179869184" points="10"/>
    <measured op="all_reduce" algo="Ring" reach="switches" ranks="80" tiers="1" smallest="33554432" largest="17179869184" points="28"/>
    <measured op="alltoall" algo="Direct" reach="island" ranks="8" tiers="0" smallest="33554432" largest="17179869184" points="20"/>
    <measured op="alltoall" algo="Direct" reach="switches" ranks="10" tiers="1" smallest="33554400" largest="17179869184" points="13"/>
    <measured op="alltoall" algo="PXN" reach="switches" ranks="80" tiers="1" smallest="33553920" largest="17179869184" points="39"/>
    <measured op="reduce_scatter" algo="Ring" reach="island" ranks="8" tiers="0" smallest="33554432" largest="17179869184" points="20"/>
    <measured op="reduce_scatter" algo="Ring" reach="switches" ranks="80" tiers="1" smallest="33553920" largest="17179869120" points="40"/>
    <measured op="sendrecv" algo="Direct" reach="island" ranks="8" tiers="0" smallest="33554432" largest="17179869184" points="20"/>
    <measured op="sendrecv" algo="Direct" reach="switches" ranks="10" tiers="1" smallest="33554432" largest="17179869184" points="13"/>
    <measured op="sendrecv" algo="PXN" reach="switches" ranks="80" tiers="1" smallest="33554432" largest="17179869184" points="39"/>
    <measured op="all_reduce" algo="NVLSTree" reach="switches" ranks="80" tiers="1" smallest="33554432" largest="2147483648" points="12"/>
  </fitted-on>
  <fitted-on name="h100-ib-8n" accelerator="h100" generation="hopper" library-version="2.26"
             scale-up="switch" scale-up-bandwidth="450GB/s" nic-bandwidth="400Gb/s" transport="infiniband">
    <source file="calibrate/systems/h100-ib-8n/fit.csv" points="28"/>
    <source file="calibrate/systems/h100-ib-8n/test.csv" points="14"/>
    <measured op="all_reduce" algo="NVLSTree" reach="switches" ranks="64" tiers="1" smallest="1048576" largest="8589934592" points="28"/>
    <measured op="all_reduce" algo="Tree" reach="switches" ranks="64" tiers="1" smallest="1048576" largest="4194304" points="4"/>
    <measured op="all_reduce" algo="Ring" reach="switches" ranks="64" tiers="1" smallest="268435456" largest="8589934592" points="10"/>
  </fitted-on>
  <fitted-on name="h200-node" accelerator="h200" generation="hopper" library-version="2.29"
             scale-up="switch" scale-up-bandwidth="450GB/s" nic-bandwidth="400Gb/s" transport="infiniband">
    <source file="calibrate/systems/h200-node/test.csv" points="252"/>
    <measured op="all_gather" algo="Ring" reach="island" ranks="8" tiers="0" smallest="512" largest="536870912" points="63"/>
    <measured op="all_reduce" algo="Ring" reach="island" ranks="8" tiers="0" smallest="512" largest="536870912" points="54"/>
    <measured op="all_reduce" algo="NVLS" reach="island" ranks="8" tiers="0" smallest="2097152" largest="536870912" points="9"/>
    <measured op="alltoall" algo="Direct" reach="island" ranks="8" tiers="0" smallest="512" largest="536870912" points="63"/>
    <measured op="reduce_scatter" algo="Ring" reach="island" ranks="8" tiers="0" smallest="512" largest="536870912" points="63"/>
  </fitted-on>
  <fitted-on name="h200-roce-2n" accelerator="h200" generation="hopper" library-version="2.30"
             scale-up="switch" scale-up-bandwidth="450GB/s" nic-bandwidth="400Gb/s" transport="roce">
    <source file="calibrate/systems/h200-roce-2n/test.csv" points="25"/>
    <measured op="all_reduce" algo="Tree" reach="switches" ranks="16" tiers="1" smallest="1024" largest="2097152" points="12"/>
    <measured op="all_reduce" algo="NVLSTree" reach="switches" ranks="16" tiers="1" smallest="4194304" largest="17179869184" points="13"/>
  </fitted-on>
  <correlation first="launch.ampere" second="nvlink.hop.ll" value="-0.0794"/>
  <correlation first="launch.ampere" second="hop-scale.ampere" value="-0.218"/>
  <correlation first="launch.ampere" second="send.hop.ll" value="-0.0203"/>
  <correlation first="launch.hopper" second="setup.simple" value="-0.0204"/>
  <correlation first="launch.hopper" second="nvlink.hop.ll" value="-0.185"/>
  <correlation first="launch.hopper" second="nvlink.hop.ll128" value="-0.0377"/>
  <correlation first="launch.hopper" second="nvlink.piece" value="-0.0314"/>
  <correlation first="launch.hopper" second="nvlink.ramp" value="-0.0264"/>
  <correlation first="launch.hopper" second="hop-scale.ampere" value="0.0617"/>
  <correlation first="launch.hopper" second="hop-scale.blackwell" value="0.0856"/>
  <correlation first="launch.hopper" second="network.hop.ll" value="-0.0294"/>
  <correlation first="launch.hopper" second="network.hop.ll128" value="-0.0282"/>
  <correlation first="launch.hopper" second="nvls.hop" value="-0.0304"/>
  <correlation first="launch.hopper" second="nvls-tree.hop" value="-0.039"/>
  <correlation first="launch.hopper" second="send.hop.ll" value="-0.0261"/>
  <correlation first="launch.blackwell" second="nvlink.hop.ll" value="-0.0215"/>
  <correlation first="launch.blackwell" second="nvlink.ramp" value="-0.0243"/>
  <correlation first="launch.blackwell" second="hop-scale.blackwell" value="-0.0553"/>
  <correlation first="launch.blackwell" second="send.peer" value="-0.0415"/>
  <correlation first="launch.blackwell" second="send.hop.simple" value="-0.0616"/>
  <correlation first="setup.simple" second="copy.efficiency" value="0.149"/>
  <correlation first="setup.simple" second="nvlink.efficiency" value="0.026"/>
  <correlation first="setup.simple" second="nvlink.hop.ll" value="0.082"/>
  <correlation first="setup.simple" second="nvlink.hop.ll128" value="0.0516"/>
  <correlation first="setup.simple" second="nvlink.hop.simple" value="-0.317"/>
  <correlation first="setup.simple" second="nvlink.rate.simple" value="0.066"/>
  <correlation first="setup.simple" second="nvlink.piece" value="-0.178"/>
  <correlation first="setup.simple" second="nvlink.ramp" value="-0.144"/>
  <correlation first="setup.simple" second="hop-scale.ampere" value="-0.0894"/>
  <correlation first="setup.simple" second="hop-scale.blackwell" value="-0.11"/>
  <correlation first="setup.simple" second="rate-scale.blackwell" value="-0.0227"/>
  <correlation first="setup.simple" second="nvls.hop" value="0.0288"/>
  <correlation first="setup.ll128" second="nvlink.hop.ll" value="0.0214"/>
  <correlation first="setup.ll128" second="nvlink.hop.ll128" value="-0.256"/>
  <correlation first="setup.ll128" second="nvlink.ramp" value="-0.0328"/>
  <correlation first="setup.ll128" second="hop-scale.ampere" value="-0.0276"/>
  <correlation first="setup.ll128" second="hop-scale.blackwell" value="-0.0247"/>
  <correlation first="copy.efficiency" second="nvlink.efficiency" value="-0.127"/>
  <correlation first="copy.efficiency" second="nvlink.piece" value="-0.0549"/>
  <correlation first="nvlink.efficiency" second="nvlink.piece" value="-0.0415"/>
  <correlation first="nvlink.efficiency" second="nvlink.ramp" value="0.2"/>
  <correlation first="nvlink.hop.ll" second="nvlink.hop.ll128" value="0.134"/>
  <correlation first="nvlink.hop.ll" second="nvlink.hop.simple" value="0.101"/>
  <correlation first="nvlink.hop.ll" second="nvlink.rate.ll" value="0.113"/>
  <correlation first="nvlink.hop.ll" second="nvlink.piece" value="0.168"/>
  <correlation first="nvlink.hop.ll" second="hop-scale.ampere" value="-0.288"/>
  <correlation first="nvlink.hop.ll" second="hop-scale.blackwell" value="-0.437"/>
  <correlation first="nvlink.hop.ll" second="rate-scale.blackwell" value="-0.0436"/>
  <correlation first="nvlink.hop.ll" second="network.hop.ll" value="-0.034"/>
  <correlation first="nvlink.hop.ll" second="nvls.hop" value="0.127"/>
  <correlation first="nvlink.hop.ll" second="nvls.ramp" value="0.0215"/>
  <correlation first="nvlink.hop.ll" second="send.hop.ll" value="0.0496"/>
  <correlation first="nvlink.hop.ll" second="send.hop.simple" value="0.0277"/>
  <correlation first="nvlink.hop.ll" second="send.rate.simple" value="0.0255"/>
  <correlation first="nvlink.hop.ll128" second="nvlink.hop.simple" value="0.0285"/>
  <correlation first="nvlink.hop.ll128" second="nvlink.rate.ll128" value="0.124"/>
  <correlation first="nvlink.hop.ll128" second="nvlink.piece" value="0.0443"/>
  <correlation first="nvlink.hop.ll128" second="nvlink.ramp" value="-0.1"/>
  <correlation first="nvlink.hop.ll128" second="hop-scale.ampere" value="-0.253"/>
  <correlation first="nvlink.hop.ll128" second="hop-scale.blackwell" value="-0.0982"/>
  <correlation first="nvlink.hop.ll128" second="network.hop.ll128" value="-0.213"/>
  <correlation first="nvlink.hop.ll128" second="network.rate.ll128" value="0.033"/>
  <correlation first="nvlink.hop.ll128" second="nvls.hop" value="0.029"/>
  <correlation first="nvlink.hop.simple" second="nvlink.rate.ll" value="0.023"/>
  <correlation first="nvlink.hop.simple" second="nvlink.rate.simple" value="-0.153"/>
  <correlation first="nvlink.hop.simple" second="nvlink.piece" value="-0.157"/>
  <correlation first="nvlink.hop.simple" second="hop-scale.ampere" value="-0.0683"/>
  <correlation first="nvlink.hop.simple" second="hop-scale.blackwell" value="-0.183"/>
  <correlation first="nvlink.hop.simple" second="rate-scale.blackwell" value="-0.0631"/>
  <correlation first="nvlink.hop.simple" second="nvls.hop" value="0.0468"/>
  <correlation first="nvlink.hop.simple" second="send.rate.ll" value="0.0207"/>
  <correlation first="nvlink.hop.simple" second="send.rate.simple" value="0.0389"/>
  <correlation first="nvlink.rate.ll" second="nvlink.rate.ll128" value="0.032"/>
  <correlation first="nvlink.rate.ll" second="nvlink.rate.simple" value="0.0573"/>
  <correlation first="nvlink.rate.ll" second="nvlink.piece" value="-0.0286"/>
  <correlation first="nvlink.rate.ll" second="hop-scale.blackwell" value="-0.0381"/>
  <correlation first="nvlink.rate.ll" second="rate-scale.ampere" value="-0.17"/>
  <correlation first="nvlink.rate.ll" second="rate-scale.blackwell" value="-0.305"/>
  <correlation first="nvlink.rate.ll" second="network.rate.ll" value="-0.0388"/>
  <correlation first="nvlink.rate.ll" second="send.rate.ll" value="0.111"/>
  <correlation first="nvlink.rate.ll" second="send.rate.simple" value="0.21"/>
  <correlation first="nvlink.rate.ll128" second="rate-scale.ampere" value="-0.175"/>
  <correlation first="nvlink.rate.ll128" second="rate-scale.blackwell" value="-0.0396"/>
  <correlation first="nvlink.rate.ll128" second="network.hop.ll128" value="0.172"/>
  <correlation first="nvlink.rate.ll128" second="network.rate.ll128" value="-0.151"/>
  <correlation first="nvlink.rate.ll128" second="network-scale.ampere" value="-0.0241"/>
  <correlation first="nvlink.rate.ll128" second="send.rate.simple" value="0.0601"/>
  <correlation first="nvlink.rate.simple" second="nvlink.piece" value="0.506"/>
  <correlation first="nvlink.rate.simple" second="nvlink.ramp" value="0.0308"/>
  <correlation first="nvlink.rate.simple" second="rate-scale.ampere" value="-0.045"/>
  <correlation first="nvlink.rate.simple" second="rate-scale.blackwell" value="-0.153"/>
  <correlation first="nvlink.rate.simple" second="send.rate.ll" value="0.0511"/>
  <correlation first="nvlink.rate.simple" second="send.rate.simple" value="0.0958"/>
  <correlation first="nvlink.piece" second="nvlink.ramp" value="-0.0342"/>
  <correlation first="nvlink.piece" second="hop-scale.ampere" value="-0.103"/>
  <correlation first="nvlink.piece" second="hop-scale.blackwell" value="-0.315"/>
  <correlation first="nvlink.piece" second="rate-scale.ampere" value="0.0356"/>
  <correlation first="nvlink.piece" second="rate-scale.blackwell" value="0.0685"/>
  <correlation first="nvlink.piece" second="nvls.hop" value="0.0904"/>
  <correlation first="nvlink.piece" second="send.rate.ll" value="-0.025"/>
  <correlation first="nvlink.piece" second="send.rate.simple" value="-0.0471"/>
  <correlation first="nvlink.ramp" second="hop-scale.ampere" value="-0.0273"/>
  <correlation first="nvlink.ramp" second="network.piece" value="-0.0256"/>
  <correlation first="nvlink.ramp" second="send.hop.ll" value="0.0644"/>
  <correlation first="nvlink.ramp" second="send.hop.simple" value="0.0348"/>
  <correlation first="hop-scale.ampere" second="hop-scale.blackwell" value="0.197"/>
  <correlation first="hop-scale.ampere" second="rate-scale.ampere" value="0.118"/>
  <correlation first="hop-scale.ampere" second="network.hop.ll128" value="0.032"/>
  <correlation first="hop-scale.ampere" second="nvls.hop" value="-0.0561"/>
  <correlation first="hop-scale.ampere" second="send.rate.ll" value="-0.0208"/>
  <correlation first="hop-scale.ampere" second="send.rate.simple" value="-0.0368"/>
  <correlation first="hop-scale.blackwell" second="rate-scale.blackwell" value="0.089"/>
  <correlation first="hop-scale.blackwell" second="nvls.efficiency.hopper" value="-0.0209"/>
  <correlation first="hop-scale.blackwell" second="nvls.hop" value="-0.242"/>
  <correlation first="hop-scale.blackwell" second="nvls.rate" value="0.0229"/>
  <correlation first="hop-scale.blackwell" second="nvls.ramp" value="-0.038"/>
  <correlation first="hop-scale.blackwell" second="nvls-tree.hop" value="0.0407"/>
  <correlation first="hop-scale.blackwell" second="send.rate.ll" value="-0.0248"/>
  <correlation first="hop-scale.blackwell" second="send.rate.simple" value="-0.0511"/>
  <correlation first="rate-scale.ampere" second="rate-scale.blackwell" value="0.22"/>
  <correlation first="rate-scale.ampere" second="network.rate.ll128" value="-0.0565"/>
  <correlation first="rate-scale.ampere" second="send.rate.ll" value="-0.113"/>
  <correlation first="rate-scale.ampere" second="send.rate.simple" value="-0.341"/>
  <correlation first="rate-scale.blackwell" second="nvls.hop" value="0.0252"/>
  <correlation first="rate-scale.blackwell" second="nvls.rate" value="-0.0407"/>
  <correlation first="rate-scale.blackwell" second="nvls.ramp" value="0.058"/>
  <correlation first="rate-scale.blackwell" second="send.rate.ll" value="-0.282"/>
  <correlation first="rate-scale.blackwell" second="send.rate.simple" value="-0.555"/>
  <correlation first="nic.efficiency" second="nvls.efficiency.blackwell" value="0.0273"/>
  <correlation first="nic.efficiency" second="nvls.hop" value="-0.021"/>
  <correlation first="nic.efficiency" second="nvls.rate" value="-0.0219"/>
  <correlation first="nic.efficiency" second="nvls.ramp" value="0.0839"/>
  <correlation first="nic.efficiency" second="nvls-tree.efficiency" value="-0.116"/>
  <correlation first="network.hop.ll" second="network.rate.ll" value="0.133"/>
  <correlation first="network.hop.ll" second="switch.latency" value="-0.106"/>
  <correlation first="network.hop.ll" second="network.ramp.ll" value="-0.112"/>
  <correlation first="network.hop.ll128" second="switch.latency" value="-0.0386"/>
  <correlation first="network.hop.simple" second="network.piece" value="-0.0529"/>
  <correlation first="network.rate.ll" second="network-scale.ampere" value="-0.0654"/>
  <correlation first="network.rate.ll" second="network.ramp.ll" value="0.36"/>
  <correlation first="network.rate.ll128" second="network-scale.ampere" value="-0.0567"/>
  <correlation first="network.rate.simple" second="network.piece" value="0.142"/>
  <correlation first="network.rate.simple" second="network-scale.ampere" value="-0.0676"/>
  <correlation first="network.piece" second="network-scale.ampere" value="0.0684"/>
  <correlation first="nvls.efficiency.hopper" second="nvls.efficiency.blackwell" value="0.09"/>
  <correlation first="nvls.efficiency.hopper" second="nvls.hop" value="-0.0387"/>
  <correlation first="nvls.efficiency.hopper" second="nvls.rate" value="0.0759"/>
  <correlation first="nvls.efficiency.hopper" second="nvls.ramp" value="0.289"/>
  <correlation first="nvls.efficiency.blackwell" second="nvls.rate" value="0.032"/>
  <correlation first="nvls.efficiency.blackwell" second="nvls.ramp" value="0.301"/>
  <correlation first="nvls.efficiency.blackwell" second="nvls-tree.hop" value="-0.033"/>
  <correlation first="nvls.hop" second="nvls.rate" value="0.196"/>
  <correlation first="nvls.hop" second="nvls.ramp" value="-0.283"/>
  <correlation first="nvls.hop" second="nvls-tree.hop" value="-0.0831"/>
  <correlation first="nvls.rate" second="nvls.ramp" value="0.178"/>
  <correlation first="nvls.rate" second="nvls-tree.hop" value="0.0977"/>
  <correlation first="nvls.rate" second="nvls-tree.efficiency" value="0.029"/>
  <correlation first="nvls.rate" second="send.rate.simple" value="0.0251"/>
  <correlation first="nvls.ramp" second="nvls-tree.hop" value="-0.0596"/>
  <correlation first="nvls.ramp" second="send.rate.simple" value="-0.0358"/>
  <correlation first="nvls-tree.hop" second="nvls-tree.efficiency" value="0.0613"/>
  <correlation first="send.peer" second="send.hop.ll" value="-0.351"/>
  <correlation first="send.peer" second="send.hop.simple" value="-0.157"/>
  <correlation first="send.peer" second="send.rate.ll" value="0.0454"/>
  <correlation first="send.peer" second="send.ramp" value="-0.0416"/>
  <correlation first="send.hop.ll" second="send.hop.simple" value="0.163"/>
  <correlation first="send.hop.ll" second="send.rate.ll" value="0.24"/>
  <correlation first="send.hop.simple" second="send.rate.simple" value="0.0431"/>
  <correlation first="send.hop.simple" second="send.ramp" value="-0.0659"/>
  <correlation first="send.rate.ll" second="send.rate.simple" value="0.185"/>
  <correlation first="send.rate.ll" second="send.ramp" value="0.0357"/>
  <correlation first="send.rate.simple" second="send.ramp" value="0.0296"/>
</calibration>
