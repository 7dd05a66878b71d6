<?xml version="1.0" encoding="utf-8"?>
<document>
  <s id="1"><time id="T1S" value="00:00:04,340" />Простите, это место свободно?<time id="T1E" value="00:00:06,795" /></s>
  <s id="2"><time id="T2S" value="00:00:07,505" />Да.<time id="T2E" value="00:00:08,585" /></s>
  <s id="3"><time id="T3S" value="00:00:09,665" />Вы далеко едете?<time id="T3E" value="00:00:11,515" /></s>
  <s id="4"><time id="T4S" value="00:00:12,065" />До конечной станции.<time id="T4E" value="00:00:14,025" /></s>
  <s id="5"><time id="T5S" value="00:00:14,945" />Что у вас в коробке?<time id="T5E" value="00:00:16,905" /></s>
  <s id="6"><time id="T6S" value="00:00:17,295" />Торт для моей сестры.<time id="T6E" value="00:00:19,310" /></s>
  <s id="7"><time id="T7S" value="00:00:20,070" />Он не переживёт эту ночь.<time id="T7E" value="00:00:22,580" /></s>
  <s id="8"><time id="T8S" value="00:00:34,620" />Почему мы остановились?<time id="T8E" value="00:00:36,580" /></s>
  <s id="9"><time id="T9S" value="00:00:37,180" />На путях снег.<time id="T9E" value="00:00:39,580" /></s>
  <s id="10"><time id="T10S" value="00:00:40,550" />Говорят, мы простоим здесь до утра.<time id="T10E" value="00:00:43,995" /></s>
  <s id="11"><time id="T11S" value="00:00:44,435" />У вас есть нож?<time id="T11E" value="00:00:46,395" /></s>
  <s id="12"><time id="T12S" value="00:00:47,205" />Есть, и две ложки.<time id="T12E" value="00:00:49,220" /></s>
  <s id="13"><time id="T13S" value="00:00:50,400" />Моя сестра поймёт.<time id="T13E" value="00:00:52,690" /></s>
  <s id="14"><time id="T14S" value="00:00:53,340" />Спасибо.<time id="T14E" value="00:00:54,750" /></s>
</document>
