<?xml version="1.0" encoding="UTF-8"?>
<!-- The studies and figures in this file are invented for cotext's sample and are not medical evidence. -->
<COCHRANE_REVIEW ID="INVENTED-C02" REVMAN_VERSION="5" TYPE="INTERVENTION">
<COVER_SHEET><TITLE>La musique contre l’anxiété pendant l’hémodialyse</TITLE></COVER_SHEET>
<MAIN_TEXT>
<SUMMARY><TITLE>La musique peut-elle aider à se détendre pendant la dialyse ?</TITLE>
<SUMMARY_BODY><P>La dialyse épure le sang lorsque les reins ne fonctionnent plus. Les personnes qui écoutaient de la musique pendant le traitement se sentaient un peu plus calmes, mais nous ne savons pas si cet effet dure.</P></SUMMARY_BODY></SUMMARY>
<ABSTRACT>
<ABS_BACKGROUND><P>De nombreuses personnes ressentent de l’anxiété pendant l’hémodialyse.</P></ABS_BACKGROUND>
<ABS_OBJECTIVES><P>Déterminer si l’écoute de musique réduit l’anxiété des personnes dialysées.</P></ABS_OBJECTIVES>
<ABS_SEARCH_STRATEGY><P>Nous avons consulté quatre bases de données et vérifié les références bibliographiques des articles trouvés.</P></ABS_SEARCH_STRATEGY>
<ABS_SELECTION_CRITERIA><P>Les essais randomisés comparant de la musique enregistrée aux soins habituels étaient éligibles.</P></ABS_SELECTION_CRITERIA>
<ABS_DATA_COLLECTION><P>Nous avons évalué le risque de biais de chaque étude et calculé des différences moyennes standardisées (DMS).</P></ABS_DATA_COLLECTION>
<ABS_RESULTS><P>Douze essais portant sur 906 adultes répondaient à nos critères. La musique a réduit l’anxiété (DMS -0,48, IC à 95 % -0,71 à -0,25 ; I² = 54 %). Cependant, aucun essai n’a été mené en aveugle et seuls deux d’entre eux ont rendu compte des effets indésirables.</P></ABS_RESULTS>
<ABS_CONCLUSIONS><P>La musique pourrait réduire l’anxiété, et des essais de plus grande envergure sont nécessaires pour confirmer cet effet.</P></ABS_CONCLUSIONS>
</ABSTRACT>
</MAIN_TEXT>
</COCHRANE_REVIEW>
