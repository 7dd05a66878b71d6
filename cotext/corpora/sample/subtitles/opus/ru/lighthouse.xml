<?xml version="1.0" encoding="utf-8"?>
<document>
  <s id="1"><time id="T1S" value="00:00:04,340" />Лампа опять погасла.<time id="T1E" value="00:00:06,740" /></s>
  <s id="2"><time id="T2S" value="00:00:07,450" />Ты проверил провод?<time id="T2E" value="00:00:09,575" /></s>
  <s id="3"><time id="T3S" value="00:00:10,655" />Проверил, дважды.<time id="T3E" value="00:00:12,230" /></s>
  <s id="4"><time id="T4S" value="00:00:12,780" />Тогда принеси лестницу из сарая.<time id="T4E" value="00:00:15,620" /></s>
  <s id="5"><time id="T5S" value="00:00:16,540" />Она слишком короткая.<time id="T5E" value="00:00:18,280" /></s>
  <s id="6"><time id="T6S" value="00:00:18,670" />Мы поставим её на стол.<time id="T6E" value="00:00:21,070" /></s>
  <s id="7"><time id="T7S" value="00:00:21,830" />Да.<time id="T7E" value="00:00:22,910" /></s>
  <s id="8"><time id="T8S" value="00:00:34,950" />Смотри, у скал лодка!<time id="T8E" value="00:00:37,845" /></s>
  <s id="9"><time id="T9S" value="00:00:38,445" />Они нас видят?<time id="T9E" value="00:00:40,185" /></s>
  <s id="10"><time id="T10S" value="00:00:41,155" />Без лампы не видят.<time id="T10E" value="00:00:43,170" /></s>
  <s id="11"><time id="T11S" value="00:00:43,610" />Держи лестницу и не отпускай.<time id="T11E" value="00:00:46,340" /></s>
  <s id="12"><time id="T12S" value="00:00:47,150" />Горит!<time id="T12E" value="00:00:48,780" /></s>
  <s id="13"><time id="T13S" value="00:00:49,960" />Лодка поворачивает к гавани.<time id="T13E" value="00:00:53,020" /></s>
  <s id="14"><time id="T14S" value="00:00:53,670" />А теперь поставь чайник.<time id="T14E" value="00:00:55,740" /></s>
</document>
