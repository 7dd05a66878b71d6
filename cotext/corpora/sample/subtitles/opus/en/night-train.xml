<?xml version="1.0" encoding="utf-8"?>
<document>
  <s id="1"><time id="T1S" value="00:00:04,300" />Excuse me, is this seat free?<time id="T1E" value="00:00:06,795" /></s>
  <s id="2"><time id="T2S" value="00:00:07,465" />Yes.<time id="T2E" value="00:00:08,585" /></s>
  <s id="3"><time id="T3S" value="00:00:09,625" />Are you going far?<time id="T3E" value="00:00:11,515" /></s>
  <s id="4"><time id="T4S" value="00:00:12,025" />To the last station.<time id="T4E" value="00:00:14,025" /></s>
  <s id="5"><time id="T5S" value="00:00:14,905" />What is in your box?<time id="T5E" value="00:00:16,905" /></s>
  <s id="6"><time id="T6S" value="00:00:17,255" />A cake for my sister.<time id="T6E" value="00:00:19,310" /></s>
  <s id="7"><time id="T7S" value="00:00:20,030" />It will not survive the night.<time id="T7E" value="00:00:22,580" /></s>
  <s id="8"><time id="T8S" value="00:00:34,580" />Why have we stopped?<time id="T8E" value="00:00:36,580" /></s>
  <s id="9"><time id="T9S" value="00:00:37,140" />There is snow on the tracks.<time id="T9E" value="00:00:39,580" /></s>
  <s id="10"><time id="T10S" value="00:00:40,510" />They say that we will stand here until morning.<time id="T10E" value="00:00:43,995" /></s>
  <s id="11"><time id="T11S" value="00:00:44,395" />Do you have a knife?<time id="T11E" value="00:00:46,395" /></s>
  <s id="12"><time id="T12S" value="00:00:47,165" />I do, and two spoons.<time id="T12E" value="00:00:49,220" /></s>
  <s id="13"><time id="T13S" value="00:00:50,360" />My sister will understand.<time id="T13E" value="00:00:52,690" /></s>
  <s id="14"><time id="T14S" value="00:00:53,300" />Thank you.<time id="T14E" value="00:00:54,750" /></s>
</document>
