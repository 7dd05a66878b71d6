<?xml version="1.0" encoding="utf-8"?>
<document>
  <s id="1"><time id="T1S" value="00:00:04,300" />The lamp has gone out again.<time id="T1E" value="00:00:06,740" /></s>
  <s id="2"><time id="T2S" value="00:00:07,410" />Did you check the wire?<time id="T2E" value="00:00:09,575" /></s>
  <s id="3"><time id="T3S" value="00:00:10,615" />I did, twice.<time id="T3E" value="00:00:12,230" /></s>
  <s id="4"><time id="T4S" value="00:00:12,740" />Then bring the ladder from the shed.<time id="T4E" value="00:00:15,620" /></s>
  <s id="5"><time id="T5S" value="00:00:16,500" />It is too short.<time id="T5E" value="00:00:18,280" /></s>
  <s id="6"><time id="T6S" value="00:00:18,630" />We will put it on the table.<time id="T6E" value="00:00:21,070" /></s>
  <s id="7"><time id="T7S" value="00:00:21,790" />Yes.<time id="T7E" value="00:00:22,910" /></s>
  <s id="8"><time id="T8S" value="00:00:34,910" />Look, there is a boat near the rocks!<time id="T8E" value="00:00:37,845" /></s>
  <s id="9"><time id="T9S" value="00:00:38,405" />Can they see us?<time id="T9E" value="00:00:40,185" /></s>
  <s id="10"><time id="T10S" value="00:00:41,115" />Not without the lamp.<time id="T10E" value="00:00:43,170" /></s>
  <s id="11"><time id="T11S" value="00:00:43,570" />Hold the ladder and do not let go.<time id="T11E" value="00:00:46,340" /></s>
  <s id="12"><time id="T12S" value="00:00:47,110" />It is burning!<time id="T12E" value="00:00:48,780" /></s>
  <s id="13"><time id="T13S" value="00:00:49,920" />The boat is turning towards the harbour.<time id="T13E" value="00:00:53,020" /></s>
  <s id="14"><time id="T14S" value="00:00:53,630" />Now put the kettle on.<time id="T14E" value="00:00:55,740" /></s>
</document>
