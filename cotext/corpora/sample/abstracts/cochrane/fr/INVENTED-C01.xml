<?xml version="1.0" encoding="UTF-8"?>
<!-- The studies and figures in this file are invented for cotext's sample and are not medical evidence. -->
<COCHRANE_REVIEW ID="INVENTED-C01" REVMAN_VERSION="5" TYPE="INTERVENTION">
<COVER_SHEET><TITLE>Compresses chaudes dans la sécheresse oculaire</TITLE></COVER_SHEET>
<MAIN_TEXT>
<SUMMARY><TITLE>Les compresses chaudes soulagent-elles les yeux secs ?</TITLE>
<SUMMARY_BODY><P>La sécheresse des yeux peut provoquer des picotements et brouiller la vue. Nous avons constaté que réchauffer les paupières chaque jour pourrait aider un peu, mais les études étaient de petite taille et de courte durée.</P></SUMMARY_BODY></SUMMARY>
<ABSTRACT>
<ABS_BACKGROUND><P>Les compresses chaudes sont souvent recommandées en cas de sécheresse oculaire, bien que leur bénéfice soit incertain.</P></ABS_BACKGROUND>
<ABS_OBJECTIVES><P>Évaluer les effets des compresses chaudes chez les adultes atteints de sécheresse oculaire.</P></ABS_OBJECTIVES>
<ABS_SEARCH_STRATEGY><P>Nous avons interrogé trois bases de données bibliographiques et deux registres d’essais, sans restriction de langue.</P></ABS_SEARCH_STRATEGY>
<ABS_SELECTION_CRITERIA><P>Nous avons inclus les essais contrôlés randomisés (ECR) comparant les compresses à l’absence de traitement.</P></ABS_SELECTION_CRITERIA>
<ABS_DATA_COLLECTION><P>Les données ont été extraites en double et regroupées à l’aide d’un modèle à effets aléatoires.</P></ABS_DATA_COLLECTION>
<ABS_RESULTS><P>Nous avons inclus neuf ECR totalisant 742 participants. Les compresses ont légèrement réduit les symptômes à quatre semaines (différence moyenne (DM) -6,2 points, IC à 95 % -9,8 à -2,6 ; données probantes de faible certitude).</P></ABS_RESULTS>
<ABS_CONCLUSIONS><P>Les compresses chaudes pourraient apporter un soulagement modeste à court terme.</P></ABS_CONCLUSIONS>
</ABSTRACT>
</MAIN_TEXT>
</COCHRANE_REVIEW>
