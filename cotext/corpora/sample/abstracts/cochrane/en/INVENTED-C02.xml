<?xml version="1.0" encoding="UTF-8"?>
<!-- The studies and figures in this file are invented for cotext's sample and are not medical evidence. -->
<COCHRANE_REVIEW ID="INVENTED-C02" REVMAN_VERSION="5" TYPE="INTERVENTION">
<COVER_SHEET><TITLE>Music for anxiety during haemodialysis</TITLE></COVER_SHEET>
<MAIN_TEXT>
<SUMMARY><TITLE>Can music help people relax during dialysis?</TITLE>
<SUMMARY_BODY><P>Dialysis cleans the blood when the kidneys no longer work. People who listened to music during treatment felt somewhat calmer, although we do not know whether the effect lasts.</P></SUMMARY_BODY></SUMMARY>
<ABSTRACT>
<ABS_BACKGROUND><P>Many people feel anxious during haemodialysis.</P></ABS_BACKGROUND>
<ABS_OBJECTIVES><P>To determine whether listening to music reduces anxiety in people on dialysis.</P></ABS_OBJECTIVES>
<ABS_SEARCH_STRATEGY><P>We searched four databases and checked the reference lists of the articles retrieved.</P></ABS_SEARCH_STRATEGY>
<ABS_SELECTION_CRITERIA><P>Randomised trials comparing recorded music with usual care were eligible.</P></ABS_SELECTION_CRITERIA>
<ABS_DATA_COLLECTION><P>We assessed the risk of bias of each study and calculated standardised mean differences (SMD).</P></ABS_DATA_COLLECTION>
<ABS_RESULTS><P>Twelve trials involving 906 adults met our criteria. Music reduced anxiety (SMD -0.48, 95% CI -0.71 to -0.25; I² = 54%), but none of the trials was blinded and only two of them reported on adverse effects.</P></ABS_RESULTS>
<ABS_CONCLUSIONS><P>Music may reduce anxiety, and larger trials are needed to confirm this effect.</P></ABS_CONCLUSIONS>
</ABSTRACT>
</MAIN_TEXT>
</COCHRANE_REVIEW>
