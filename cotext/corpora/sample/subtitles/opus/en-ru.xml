<?xml version="1.0" encoding="utf-8"?>
<cesAlign version="1.0">
<linkGrp targType="s" fromDoc="en/lighthouse.xml.gz" toDoc="ru/lighthouse.xml.gz">
  <link id="SL0" xtargets="1;1" overlap="0.984" />
  <link id="SL1" xtargets="2;2" overlap="0.982" />
  <link id="SL2" xtargets="3;3" overlap="0.975" />
  <link id="SL3" xtargets="4;4" overlap="0.986" />
  <link id="SL4" xtargets="5;5" overlap="0.978" />
  <link id="SL5" xtargets="6;6" overlap="0.984" />
  <link id="SL6" xtargets="7;7" overlap="0.964" />
  <link id="SL7" xtargets="8;8" overlap="0.986" />
  <link id="SL8" xtargets="9;9" overlap="0.978" />
  <link id="SL9" xtargets="10;10" overlap="0.981" />
  <link id="SL10" xtargets="11;11" overlap="0.986" />
  <link id="SL11" xtargets="12;12" overlap="0.976" />
  <link id="SL12" xtargets="13;13" overlap="0.987" />
  <link id="SL13" xtargets="14;14" overlap="0.981" />
</linkGrp>
<linkGrp targType="s" fromDoc="en/night-train.xml.gz" toDoc="ru/night-train.xml.gz">
  <link id="SL0" xtargets="1;1" overlap="0.984" />
  <link id="SL1" xtargets="2;2" overlap="0.964" />
  <link id="SL2" xtargets="3;3" overlap="0.979" />
  <link id="SL3" xtargets="4;4" overlap="0.980" />
  <link id="SL4" xtargets="5;5" overlap="0.980" />
  <link id="SL5" xtargets="6;6" overlap="0.981" />
  <link id="SL6" xtargets="7;7" overlap="0.984" />
  <link id="SL7" xtargets="8;8" overlap="0.980" />
  <link id="SL8" xtargets="9;9" overlap="0.984" />
  <link id="SL9" xtargets="10;10" overlap="0.989" />
  <link id="SL10" xtargets="11;11" overlap="0.980" />
  <link id="SL11" xtargets="12;12" overlap="0.981" />
  <link id="SL12" xtargets="13;13" overlap="0.983" />
  <link id="SL13" xtargets="14;14" overlap="0.972" />
</linkGrp>
</cesAlign>
